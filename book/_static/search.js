// Search fetches each page that it finds, for an excerpt. A page opened from a folder may not.
DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== "file:";
