"""Cards as a workbook or a CSV file."""
