"""What fills the context, and what each part of it costs."""
