"""Matching, linking and ranking. Nothing here touches the network, the disk or a clock."""
