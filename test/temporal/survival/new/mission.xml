<root BTCPP_format="4">
  <BehaviorTree ID="Mission">
    <Saga>
      <Reserve/> <UndoReserve/>
      <Charge/> <UndoCharge/>
      <Insure/> <UndoInsure/>
      <Ship/> <UndoShip/>
    </Saga>
  </BehaviorTree>
</root>
