"""Make the classroom editions from the chapters, and hand out and mark the labs."""
