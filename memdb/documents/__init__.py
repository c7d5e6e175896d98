"""From files and URLs to passages. Nothing here touches the database."""
