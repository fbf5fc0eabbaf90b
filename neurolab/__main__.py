from neurolab.cli import main

main()
