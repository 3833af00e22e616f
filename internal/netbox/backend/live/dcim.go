package live

import "vlanbench/internal/netbox/kinds"

// alsoKeptUnique adds to NetBox's own unique fields. A device's name need only be unique in its
// site, but a request names a device by that alone, so no other device may have it.
var alsoKeptUnique = map[kinds.Path][][]string{kinds.Devices: {{"name"}}}
