extends SceneTree
## Prints each property of a new instance of each class. The engine's documentation has defaults only for stored ones.


func _initialize() -> void:
	var manifest := ConfigFile.new()
	manifest.load("res://addons/quadland/quadland.gdextension")
	for type: String in manifest.get_section_keys("icons"):
		if ClassDB.is_parent_class(type, "RefCounted") and ClassDB.can_instantiate(type):
			var instance: Object = ClassDB.instantiate(type)
			for property: Dictionary in ClassDB.class_get_property_list(type, true):
				var value: Variant = instance.get(property.name)
				print("%s.%s = %s" % [type, property.name, str(value) if value is Array else var_to_str(value)])
	quit()
