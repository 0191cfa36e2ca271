"""What a claim leaves unsaid, as premises."""
