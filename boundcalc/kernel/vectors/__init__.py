"""Claims about vectors as claims about their norms and inner products, and the laws that those obey."""
