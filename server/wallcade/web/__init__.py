"""What all routes share: the application, pages, HTTPS, request bodies and errors."""
