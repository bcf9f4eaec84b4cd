# Run this once, in PowerShell.
{variables}$action = New-ScheduledTaskAction -Execute {program} -Argument {arguments} -WorkingDirectory {folder}
$trigger = New-ScheduledTaskTrigger -Weekly -DaysOfWeek Monday -At 06:17
$settings = New-ScheduledTaskSettingsSet -StartWhenAvailable -AllowStartIfOnBatteries
Register-ScheduledTask -TaskName litdigest -Action $action -Trigger $trigger -Settings $settings
