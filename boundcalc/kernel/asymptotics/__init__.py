"""What terms do as one variable grows, and what the orders O, Omega, Theta and o say."""
