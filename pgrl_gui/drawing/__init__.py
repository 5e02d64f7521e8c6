"""Text, shapes, colours and icons that the views share."""
