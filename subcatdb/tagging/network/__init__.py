"""The built-in tagger: a small recurrent network that predicts verbs and their complements."""
