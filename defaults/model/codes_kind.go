package model

// CodeLeftOut: The target cannot do this, so it is left out and the rest is written.
const CodeLeftOut Code = "left-out"
