"""The scientist that explores a table: propose, evaluate, reflect, and one look at the sealed rows."""
