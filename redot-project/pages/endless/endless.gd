extends Node3D
## Mountains and forests that are made as they are needed. The floating origin keeps them as precise a million cells out
## as here.

const TITLE: String = "Endless"
const KEYS: String = World.Traveller.KEYS + "   J: go 1,000 km on"

const Flora := preload("res://common/flora/flora.gd")
const World := preload("res://common/world.gd")
const LEAP := 1_000_000
## The map ends a little past eight leaps from its centre, so a leap beyond this comes back in from the other side.
const REACH := 8 * LEAP

var flora: Flora

@onready var world: World = $World


func _ready() -> void:
	world.terrain.heightmap = CdlodHeightmap.from_endless_noise()
	world.sun.shadow_enabled = true
	flora = Flora.new(world.terrain, 3000.0)
	world.traveller.cruising_height = 120.0
	world.go_to(Vector2i.ZERO)


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key.pressed and not key.echo and key.keycode == KEY_J:
		var origin := world.terrain.origin_cell
		world.go_to(Vector2i(wrapi(origin.x + LEAP, -REACH, REACH), origin.y))


func get_statistics() -> String:
	return world.get_statistics()
