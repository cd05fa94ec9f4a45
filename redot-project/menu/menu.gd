extends Node
## One menu over the demo's pages. It shows the open page's keys and statistics, and hands a heightmap that is
## dropped on the window to the terrain pages.

const PAGES: Array[String] = ["flyover", "walk", "quadtree", "carve", "octree", "balls", "horde", "shooting_range"]

var page: Node
var _heightmap: CdlodHeightmap
var _notice := "Drop a heightmap file on the window to see it"

@onready var overlay: CanvasLayer = %Overlay
@onready var _tabs: TabBar = %Tabs
@onready var _help: Label = %Help


func _ready() -> void:
	for page_name: String in PAGES:
		var script: Script = load("res://pages/%s/%s.gd" % [page_name, page_name])
		_tabs.add_tab(script.get_script_constant_map()["TITLE"])
	_tabs.tab_clicked.connect(func(tab: int) -> void: open_page(PAGES[tab]))
	get_window().files_dropped.connect(func(paths: PackedStringArray) -> void: open_heightmap(paths[0]))


func _process(_delta: float) -> void:
	if page != null:
		var lines: Array[String] = [page.KEYS, page.get_statistics()]
		lines.append("%d frames a second   |   %s" % [Engine.get_frames_per_second(), _notice])
		_help.text = "\n".join(lines)


func open_page(page_name: String) -> void:
	if page != null:
		remove_child(page)
		page.queue_free()
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_tabs.current_tab = PAGES.find(page_name)
	var scene: PackedScene = load("res://pages/%s/%s.tscn" % [page_name, page_name])
	page = scene.instantiate()
	add_child(page)
	if _heightmap != null and page.has_method("set_heightmap"):
		# A page may dig in its map.
		page.set_heightmap(_heightmap.duplicate())


## Shows the file on the open page, or on the first one if the open page has no terrain.
func open_heightmap(path: String) -> bool:
	var heightmap := CdlodHeightmap.load_file(path)
	if heightmap == null:
		_notice = "%s could not be read; the console says why" % path.get_file()
		return false
	_heightmap = heightmap
	_notice = "%s, %d x %d samples" % [path.get_file(), heightmap.get_size().x, heightmap.get_size().y]
	open_page(PAGES[_tabs.current_tab if page != null and page.has_method("set_heightmap") else 0])
	return true
