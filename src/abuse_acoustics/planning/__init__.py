"""What a study consists of, what each job costs, and what is out of date."""
