"""The release's number, for the archives' names and metadata."""

VERSION = "0.1.0"
