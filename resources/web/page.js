// Brings the page to life.
