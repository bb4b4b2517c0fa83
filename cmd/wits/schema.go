package main

type schemaCommand struct {
	Catalogue string `placeholder:"FILE" aliases:"catalog" help:"Include the names and parameters in the catalogue that the game exported."`
	Output    string `short:"o" placeholder:"FILE" help:"Write to this file."`
}

func (*schemaCommand) Help() string {
	return `An editor that has the YAML language server uses the schema for a file that begins

  # yaml-language-server: $schema=wits.schema.json

Examples:

  wits schema -o wits.schema.json
  wits schema --catalogue game.json -o wits.schema.json`
}

func (cmd *schemaCommand) Run(c *console) error {
	d := newDisk()
	g, err := gameFlags{Catalogue: cmd.Catalogue}.game(d)
	if err != nil {
		return err
	}
	catalogue, err := g.Catalogue()
	if err != nil {
		return err
	}
	schema, err := catalogue.Schema()
	if err != nil {
		return err
	}
	if err := refuseInput(d, cmd.Output, "choose another name"); err != nil {
		return err
	}
	return c.deliver(cmd.Output, printableJSON(schema))
}
