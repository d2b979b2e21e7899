"""What the coach knows about Wall Go."""
