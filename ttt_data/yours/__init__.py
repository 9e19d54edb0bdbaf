"""Other people's agents and files, adapted at the door."""
