package model

// CodeReadFromSource: The preview of this installer rests on reading its source, not on a run.
const CodeReadFromSource Code = "read-from-source"
