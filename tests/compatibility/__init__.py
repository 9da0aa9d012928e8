"""What each release wrote and offered, and the tests that hold the program to it."""
