"""Internet mail (RFC 5322 and MIME), alone or in a mailbox."""
