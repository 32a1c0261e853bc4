"""Tag systems, containers and stream properties of audio and video files."""
