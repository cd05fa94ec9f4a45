extends Node3D
## A flight over coarse ground, such as downloaded tiles, that is refined so that you can land and walk on it.

const TITLE: String = "Fly and land"
const KEYS: String = World.Traveller.KEYS

const World := preload("res://common/world.gd")
const MOST_FACTOR := 64
const MOST_CELLS := 1 << 24

var _factor := 1

@onready var world: World = $World


func _ready() -> void:
	set_heightmap(_coarse_mountains())


## Shows any map at its true size, with cells of a metre or less where refining can make them so.
func set_heightmap(map: CdlodHeightmap) -> void:
	var cells := map.get_size() - Vector2i.ONE
	var widest_cell := maxf(map.cell_size.x, map.cell_size.y)
	_factor = 1
	while _factor < minf(widest_cell, MOST_FACTOR) and 2 * _factor * maxi(cells.x, cells.y) <= MOST_CELLS:
		_factor *= 2
	world.terrain.heightmap = map.refined(_factor) if _factor > 1 else map
	world.traveller.cruising_height = clampf(0.05 * cells.y * map.cell_size.y, 20.0, 900.0)
	# South of the middle, so that most of the map lies ahead.
	world.go_to(Vector2i(0, int(0.3 * cells.y * _factor)))


func get_statistics() -> String:
	return "refined %d times   %s" % [_factor, world.get_statistics()]


## What a survey with a sample every 30 m might give.
func _coarse_mountains() -> CdlodHeightmap:
	var size := Vector2i(385, 385)
	var noise := CdlodHeightmap.from_noise(size, 1)
	var stretch := 1200.0 / (noise.get_height_range().y - noise.get_height_range().x)
	var heights := noise.get_region(Rect2i(Vector2i.ZERO, size))
	for index: int in heights.size():
		heights[index] *= stretch
	var map := CdlodHeightmap.from_heights(size, heights)
	map.cell_size = Vector2(30.0, 30.0)
	return map
