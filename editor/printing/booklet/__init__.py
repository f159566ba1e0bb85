"""The rules booklet, and the tokens, player aid and score pad that make a pack a whole box."""
