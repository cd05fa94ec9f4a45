extends Node
## Opens the menu's first page, and obeys the arguments that `cargo xtask demo` passes after `--`.

const Menu := preload("res://menu/menu.gd")
## Frames for a page to settle before its picture is taken.
const SETTLING_FRAMES := 8


func _ready() -> void:
	var menu: Menu = get_parent()
	await menu.ready
	var page_name := _option("page", Menu.PAGES[0])
	if page_name not in Menu.PAGES:
		_give_up("There is no page '%s'; the pages are %s" % [page_name, ", ".join(Menu.PAGES)])
		return
	menu.open_page(page_name)
	menu.overlay.visible = "--no-overlay" not in OS.get_cmdline_user_args()
	if _options("heightmap") and not menu.open_heightmap(_options("heightmap")):
		get_tree().quit(1)
	elif _option("screenshot"):
		_save_and_quit(_option("screenshot"))


func _option(option_name: String, default := "") -> String:
	return _options(option_name)[0] if _options(option_name) else default


func _options(option_name: String) -> PackedStringArray:
	var values := PackedStringArray()
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % option_name):
			values.append(argument.substr(argument.find("=") + 1))
	return values


func _save_and_quit(path: String) -> void:
	for terrain: CdlodTerrain in get_parent().find_children("*", "CdlodTerrain", true, false):
		if terrain.is_loading():
			await terrain.loading_finished
	for scatter: CdlodScatter in get_parent().find_children("*", "CdlodScatter", true, false):
		while scatter.is_loading():
			OS.delay_msec(1)
	for _frame: int in SETTLING_FRAMES:
		await RenderingServer.frame_post_draw
	var error := get_viewport().get_texture().get_image().save_png(path)
	get_tree().quit(0 if error == OK else 1)


func _give_up(reason: String) -> void:
	push_error(reason)
	get_tree().quit(1)
