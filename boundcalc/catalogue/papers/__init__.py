"""One module for each paper, named as its ids begin. Each defines `paper`."""
