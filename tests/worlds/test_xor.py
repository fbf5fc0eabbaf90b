from neurolab.worlds.xor import Xor


def test_one_wrong_answer_in_all_the_orders_is_not_rounded_away():
    headline = Xor().headline({"solved": 23 / 24, "right": 4 - 1 / 24}, 24)
    assert headline.score == "Gets 3.96 of 4 right"
