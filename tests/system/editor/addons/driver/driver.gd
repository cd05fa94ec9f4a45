@tool
extends EditorPlugin


func _ready():
	if OS.get_cmdline_user_args().is_empty():
		return
	# The editor opens no scene until it has scanned the project.
	await get_tree().create_timer(2.0).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	add_child(load("res://harness/runner.gd").new())
