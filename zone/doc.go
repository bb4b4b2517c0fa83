// Package zone moves the members of a crowd between servers, over NATS JetStream.
//
// An agent has an id that lasts. It can be handed to another zone in the middle of an
// attack, hears the events that are sent to its id wherever it is, and goes on in another
// zone from its last checkpoint if its own dies.
//
//	z, err := zone.Join(ctx, conn, horde, game, zone.Options{Realm: "azure", Name: "north"})
//	if err != nil {
//		return err
//	}
//	defer z.Close(context.Background()) // with a context that has ended, it would store nothing
//	z.Spawn("orc-1", seed, data)
//	for range ticker.C {
//		if err := z.Update(dt); err != nil { // in place of horde.Update
//			log.Print(err)
//		}
//	}
//
// Only [Join] and [Zone.Close] wait for the network. docs/zones.md says exactly what a
// failure can lose or repeat.
package zone
