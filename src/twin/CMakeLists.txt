hop8_module(twin USES hop8_base hop8_lang)
hop8_embed(hop8_twin kCollisionTwin collision.lua)
