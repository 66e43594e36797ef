"""What decides whether an audit passes: configuration, waivers and earlier reports."""
