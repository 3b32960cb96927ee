"""For whoever runs the site: commands, upgrades, backups, monitoring and logs."""
