"""Thresholds, closed forms, explicit bounds, best constants and repairs.

Everything here only proposes. Each answer is a claim, and counts once `search` has proved it.
"""
