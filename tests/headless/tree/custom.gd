extends RefCounted
## Subclasses with custom data, as a game would write them.


class Plot:
	extends QuadTreeQuadrant

	var generation := 0
	var crop := ""

	func _prototype() -> QuadTreeQuadrant:
		var child := Plot.new()
		child.generation = generation + 1
		return child

	func _flatten() -> FlatQuadTreeQuadrant:
		var flat := FlatPlot.new()
		flat.crop = crop
		return flat

	func _destroy() -> void:
		push_error("_destroy must never be called")


class FlatPlot:
	extends FlatQuadTreeQuadrant

	var crop := ""

	func _to_dict() -> Dictionary:
		return {"crop": crop}

	func _copy_from_dict(dict: Dictionary) -> void:
		crop = dict.get("crop", "")

	func _unflatten() -> QuadTreeQuadrant:
		var plot := Plot.new()
		plot.crop = crop
		plot.set_meta("fields", [center, span, parent, children])
		return plot


class Farm:
	extends QuadTree

	var meta := {"season": "spring"}

	func _generate_meta_dictionary() -> Dictionary:
		return meta

	func _restore_meta_dictionary(saved: Dictionary) -> void:
		meta = {"season": saved.get("season"), "cells_when_restored": cell_count()}


class Room:
	extends OcTreeOctant

	var generation := 0

	func _prototype() -> OcTreeOctant:
		var child := Room.new()
		child.generation = generation + 1
		return child

	func _flatten() -> FlatOcTreeOctant:
		var flat := FlatRoom.new()
		flat.generation = generation
		return flat


class FlatRoom:
	extends FlatOcTreeOctant

	var generation := 0

	func _to_dict() -> Dictionary:
		return {"generation": generation}

	func _copy_from_dict(dict: Dictionary) -> void:
		generation = dict["generation"]

	func _unflatten() -> OcTreeOctant:
		var room := Room.new()
		room.generation = generation
		return room


## A cell whose virtual methods give whatever a test wants.
class Puppet:
	extends QuadTreeQuadrant

	var make := func(): return null
	var on_free := Callable()

	func _prototype():
		return make.call()

	func _flatten():
		return make.call()

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE and on_free.is_valid():
			on_free.call()


class FlatPuppet:
	extends FlatQuadTreeQuadrant

	var result: Variant

	func _init(value: Variant) -> void:
		result = value

	func _to_dict():
		return result

	func _unflatten():
		return result
