"""What a spreadsheet from a user would change."""
