package zoo

func changeBugs() []Agent { return nil }
