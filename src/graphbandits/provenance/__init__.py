"""What each output was made from, and whether that still holds. No file's date plays a part."""
