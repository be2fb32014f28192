"""The ways in which posts state figures. Nothing here knows of any data table."""
