extends Node3D
## Ground at its true size, with a floating origin: the traveller stays near the origin, and the map slides beneath.

const Traveller := preload("traveller.gd")
## How far the traveller may stray before the origin follows.
const MOST_DRIFT := 1000.0

@onready var terrain: CdlodTerrain = $Terrain
@onready var traveller: Traveller = $Traveller
@onready var sun: DirectionalLight3D = $Sun
@onready var _loading_sign: Label = $LoadingSign


func _process(_delta: float) -> void:
	if Vector2(traveller.position.x, traveller.position.z).length() > MOST_DRIFT:
		recentre()
	_loading_sign.visible = terrain.is_loading()


## Moves the origin to the cell under the traveller. Nothing seems to move.
func recentre() -> void:
	var cell_size := terrain.heightmap.cell_size
	var cells := Vector2i(Vector2(traveller.position.x, traveller.position.z) / cell_size)
	terrain.origin_cell += cells
	traveller.position -= Vector3(cells.x * cell_size.x, 0.0, cells.y * cell_size.y)
	terrain.update_collision()


## Starts again over `cell`, which counts from the map's centre.
func go_to(cell: Vector2i) -> void:
	terrain.origin_cell = cell
	traveller.arrive(Vector3.ZERO)


func get_statistics() -> String:
	var stats := terrain.get_stats()
	var figures := [traveller.get_clearance(), terrain.origin_cell, stats.triangles, stats.cached_bytes >> 20]
	return "%.0f m above the ground   origin_cell %s   %d triangles   %d MiB of pages" % figures
