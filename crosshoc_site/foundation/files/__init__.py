"""Reading and writing files: uploaded pictures, spreadsheets, and saving them whole."""
