extends SceneTree
## Loads every script of the project that it is run on, so that the engine prints their errors.


func _initialize() -> void:
	_load_all("res://")
	quit()


func _load_all(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			load(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		_load_all(folder.path_join(inner))
