"""One running wall: connections and events in, frames and announcements out."""
