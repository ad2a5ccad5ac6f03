"""The JSON that commands print, as Structs. `contracts` has the same shapes as public models, with descriptions."""
