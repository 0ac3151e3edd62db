"""Who plays whom. A schedule is a lazy, pure function of the finished results, so resuming is running it again."""
