extends Node
## One menu over the demo's pages. It shows the open page's keys and statistics, and hands a heightmap, or tiles of one,
## dropped on the window to the terrain pages.

const PAGES: Array[String] = [
	"flyover", "walk", "layers", "landing", "endless", "quadtree", "carve", "octree", "balls", "horde", "shooting_range"
]

var page: Node
var _heightmap: CdlodHeightmap
var _notice := "Drop a heightmap file, or several tiles, on the window"

@onready var overlay: CanvasLayer = %Overlay
@onready var _tabs: TabBar = %Tabs
@onready var _help: Label = %Help


func _ready() -> void:
	for page_name: String in PAGES:
		var script: Script = load("res://pages/%s/%s.gd" % [page_name, page_name])
		_tabs.add_tab(script.get_script_constant_map()["TITLE"])
	_tabs.tab_clicked.connect(func(tab: int) -> void: open_page(PAGES[tab]))
	get_window().files_dropped.connect(open_heightmap)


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
		# A page may edit its map.
		page.set_heightmap(_heightmap.duplicate())


## Shows one file, or many joined, on the open page. If that takes no map, or tiles are joined, it opens one that suits.
func open_heightmap(paths: PackedStringArray) -> bool:
	var is_one := paths.size() == 1
	var heightmap := CdlodHeightmap.load_file(paths[0]) if is_one else CdlodHeightmap.from_files(paths)
	var title := paths[0].get_file() if is_one else "%d tiles" % paths.size()
	if heightmap == null:
		_notice = "%s could not be read; the console says why" % title
		return false
	_heightmap = heightmap
	_notice = "%s, %d x %d samples" % [title, heightmap.get_size().x, heightmap.get_size().y]
	if is_one:
		open_page(PAGES[_tabs.current_tab if page != null and page.has_method("set_heightmap") else 0])
	else:
		open_page("landing")
	return true
